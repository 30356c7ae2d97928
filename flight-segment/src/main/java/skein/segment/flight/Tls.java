package skein.segment.flight;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// PEM files.
///
/// @param trustedCertificates the authorities of the segments' certificates, or null for those that
///   Java trusts
public record Tls(Path certificate, Path key, @Nullable Path trustedCertificates) {}

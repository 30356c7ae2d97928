package skein.engine.jar;

import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A jar's classes and resources, in memory. They see the Java platform, and nothing of Skein or of
/// other jars.
public final class Jar extends ClassLoader {
  /// All pieces of a jar are deleted in one call of the MetaStore, which also keeps its size down.
  public static final int MAX_BYTES = 32 << 20;

  static final String LOADER_NAME = "jar";

  private static final int MAX_UNPACKED_BYTES = 128 << 20;

  private final Map<String, byte[]> files = new HashMap<>();

  public Jar(byte[] packed) {
    super(LOADER_NAME, getPlatformClassLoader());
    try (var zip = new ZipInputStream(new ByteArrayInputStream(packed))) {
      int room = MAX_UNPACKED_BYTES;
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        byte[] content = zip.readNBytes(room + 1);
        room -= content.length;
        if (room < 0) {
          throw SqlError.of(
              SqlState.PROGRAM_LIMIT_EXCEEDED,
              "a jar cannot unpack to more than %d MB",
              MAX_UNPACKED_BYTES >> 20);
        }
        files.put(entry.getName(), content);
      }
    } catch (IOException | IllegalArgumentException damage) {
      throw notAJar().causedBy(damage);
    }
    if (files.isEmpty()) {
      throw notAJar();
    }
  }

  /// The name under which a warehouse keeps a jar.
  public static String digest(byte[] packed) {
    return Hashing.sha256().hashBytes(packed).toString();
  }

  private static SqlError notAJar() {
    return SqlError.of(SqlState.INVALID_FUNCTION_DEFINITION, "the file is not a readable jar");
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] code = files.get(name.replace('.', '/') + ".class");
    if (code == null) {
      throw new ClassNotFoundException(name);
    }
    return defineClass(name, code, 0, code.length);
  }

  @Override
  protected @Nullable URL findResource(String name) {
    byte[] content = files.get(name);
    try {
      return content == null
          ? null
          : URL.of(new URI("skein", null, "/" + name, null), serving(content));
    } catch (URISyntaxException | MalformedURLException _) {
      return null;
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    return Collections.enumeration(Stream.ofNullable(findResource(name)).toList());
  }

  private static URLStreamHandler serving(byte[] content) {
    return new URLStreamHandler() {
      @Override
      protected URLConnection openConnection(URL address) {
        return new URLConnection(address) {
          @Override
          public void connect() {}

          @Override
          public InputStream getInputStream() {
            return new ByteArrayInputStream(content);
          }
        };
      }
    };
  }
}

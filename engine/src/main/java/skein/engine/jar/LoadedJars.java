package skein.engine.jar;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The jars that this process has in use. A jar is named by its digest, so it is the same from
/// whichever source it comes, and its classes are unloaded when no kernel calls them any more.
public final class LoadedJars {
  private static final List<Source> SOURCES = new CopyOnWriteArrayList<>();
  private static final Cache<String, Jar> LOADED = Caffeine.newBuilder().weakValues().build();

  /// Gives null for a jar that it lacks.
  public interface Source {
    byte @Nullable [] fetch(String digest);
  }

  private LoadedJars() {}

  /// Takes jars from `source` until the result is run.
  public static Runnable takeFrom(Source source) {
    SOURCES.add(source);
    return () -> SOURCES.remove(source);
  }

  public static Jar get(String digest) {
    return LOADED.get(digest, LoadedJars::load);
  }

  private static Jar load(String digest) {
    for (Source source : SOURCES) {
      byte[] packed = source.fetch(digest);
      if (packed != null && Jar.digest(packed).equals(digest)) {
        return new Jar(packed);
      }
    }
    throw SqlError.of(SqlState.DATA_CORRUPTED, "the jar %s is missing or damaged", digest);
  }
}

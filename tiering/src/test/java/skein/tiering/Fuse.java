package skein.tiering;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.federation.location.ObjectStore;
import skein.storage.disk.Disk;

/// Stands for kill -9: from a chosen call on, nothing reaches the disk or the tablespace any more.
final class Fuse {
  private final AtomicLong callsLeft = new AtomicLong(Long.MAX_VALUE);
  final AtomicInteger objectReads = new AtomicInteger();

  void blowAfter(int calls) {
    callsLeft.set(calls);
  }

  boolean hasBlown() {
    return callsLeft.get() < 0;
  }

  Disk guard(Disk disk) {
    return guard(Disk.class, disk, () -> new IOException("killed"));
  }

  ObjectStore guard(ObjectStore store) {
    return guard(ObjectStore.class, store, () -> SqlError.of(SqlState.IO_ERROR, "killed"));
  }

  private <T> T guard(Class<T> type, Object target, Supplier<Exception> death) {
    InvocationHandler handler =
        (_, method, arguments) -> {
          String name = method.getName();
          // A dead process holds no files and connections, but it discards no upload either.
          boolean isHarmless =
              List.of("exists", "address").contains(name)
                  || (name.equals("close") && type != ObjectStore.Upload.class);
          if (!isHarmless && callsLeft.decrementAndGet() < 0) {
            throw death.get();
          }
          if (type == ObjectStore.class && name.equals("read")) {
            objectReads.incrementAndGet();
          }
          Object result;
          try {
            result = method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
          return result instanceof Disk.Output || result instanceof ObjectStore.Upload
              ? guard(method.getReturnType(), result, death)
              : result;
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}

package skein.federation.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;
import skein.federation.location.FileErrors;

/// The text of a file as UTF-8, without a byte-order mark. Offsets count bytes of that text.
final class CsvFile {
  /// The JDK copies each read through a native buffer of its size, which it then keeps.
  static final int READ_BYTES = 256 << 10;

  private final Path path;
  private final BasicFileAttributes attributes;
  private final Charset charset;
  private final int markBytes;
  private final Cancellation cancellation;

  private CsvFile(Path path, @Nullable String encoding, Cancellation cancellation)
      throws IOException {
    this.path = path;
    this.cancellation = cancellation;
    this.attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw SqlError.of(
          SqlState.WRONG_OBJECT_TYPE,
          "\"%s\" is %s",
          path,
          attributes.isDirectory() ? "a directory" : "not a regular file");
    }
    byte[] head;
    try (InputStream in = Files.newInputStream(path)) {
      head = in.readNBytes(8);
    }
    ByteOrderMark mark = Encodings.mark(head);
    Charset named = encoding == null ? UTF_8 : Encodings.named(encoding);
    this.charset = mark == null ? named : Charset.forName(mark.getCharsetName());
    this.markBytes = mark == null ? 0 : mark.length();
    if (mark == null && charset.equals(UTF_8)) {
      Encodings.checkIsText(path.toString(), head);
    }
  }

  static CsvFile open(String path, @Nullable String encoding, Cancellation cancellation) {
    try {
      return new CsvFile(Path.of(path), encoding, cancellation);
    } catch (InvalidPathException e) {
      throw SqlError.of(
          SqlState.INVALID_NAME, "\"%s\" is not a valid path: %s", path, e.getReason());
    } catch (IOException e) {
      throw FileErrors.of("read", path, e)
          .hint("COPY reads the file on the server; every segment must find it at this path.");
    }
  }

  /// Whether the text is the file's own bytes, so that reading can start anywhere at no cost.
  boolean isSeekable() {
    return charset.equals(UTF_8);
  }

  /// The length of the text of a seekable file.
  long size() {
    return attributes.size() - markBytes;
  }

  Input read(long offset) {
    try {
      FileChannel channel =
          FileChannel.open(path).position(markBytes + (isSeekable() ? offset : 0));
      InputStream in = Channels.newInputStream(channel);
      if (!isSeekable()) {
        in = transcode(in);
        in.skipNBytes(offset);
      }
      return new Input(in);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /// Bytes that mean nothing in the encoding become NUL, which no type accepts, so that they are
  /// reported with their line and column like any bad value.
  private InputStream transcode(InputStream in) throws IOException {
    CharsetDecoder decoder =
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith("\0");
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(in, decoder))
        .setCharset(UTF_8)
        .get();
  }

  /// The offset after the first `count` lines, or the end of the text.
  long skipLines(long count, byte lineEnd) {
    return countLines(count, Long.MAX_VALUE, lineEnd).offset();
  }

  /// Lines are counted only for an error, by reading the file again.
  long lineAt(long offset, byte lineEnd) {
    return countLines(Long.MAX_VALUE, offset, lineEnd).lines() + 1;
  }

  private record Place(long lines, long offset) {}

  private Place countLines(long maxLines, long maxOffset, byte lineEnd) {
    long lines = 0;
    long offset = 0;
    var buffer = new byte[READ_BYTES];
    try (Input in = read(0)) {
      for (int length = 1; length > 0 && lines < maxLines; ) {
        length = in.read(buffer, 0, (int) Math.min(buffer.length, maxOffset - offset));
        for (int index = 0; index < length && lines < maxLines; index++, offset++) {
          lines += buffer[index] == lineEnd ? 1 : 0;
        }
      }
    }
    return new Place(lines, offset);
  }

  /// Says where `error` is, by the line on which its row starts, as an editor counts lines.
  SqlError locate(SqlError error, long offset, byte lineEnd, @Nullable String column) {
    return error.context(
        "COPY from \"%s\", line %d%s",
        path, lineAt(offset, lineEnd), column == null ? "" : ", column " + column);
  }

  /// Readers cut the file by its size, so a change could lose or double rows.
  void checkUnchanged() {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      if (now.size() != attributes.size()
          || !now.lastModifiedTime().equals(attributes.lastModifiedTime())
          || !Objects.equals(now.fileKey(), attributes.fileKey())) {
        throw SqlError.of(SqlState.OBJECT_IN_USE, "\"%s\" changed while COPY was reading it", path)
            .hint("Wait until the file is complete.");
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private SqlError failure(IOException cause) {
    return FileErrors.of("read", path.toString(), cause);
  }

  /// The text from some offset on.
  final class Input implements AutoCloseable {
    private final InputStream in;

    private Input(InputStream in) {
      this.in = in;
    }

    /// Returns less than `length` only at the end.
    int read(byte[] buffer, int offset, int length) {
      int done = 0;
      try {
        for (int count = 1; count > 0 && done < length; done += count) {
          cancellation.check();
          count = in.readNBytes(buffer, offset + done, Math.min(length - done, READ_BYTES));
        }
      } catch (IOException e) {
        throw failure(e);
      }
      return done;
    }

    @Override
    public void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }
}

package skein.storage.encoding;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// Rows laid one after another, in pages so small that one row is cheap to fetch. Whoever stores a
/// page also keeps its types, its row count and a checksum.
public final class RowPages {
  /// A page ends with the row that brings it to this size, before compression.
  private static final int PAGE_BYTES = 16 << 10;

  public record Page(int rowCount, byte[] bytes) {}

  /// How a value is written.
  private enum Form {
    INTEGER,
    WIDE,
    FLOAT,
    STRING;

    static Form of(SqlType type) {
      TypeKind kind = type.kind();
      if (kind.isBytes()) {
        return STRING;
      }
      return kind.isFloat() ? FLOAT : kind.isWide() ? WIDE : INTEGER;
    }
  }

  private final Form[] forms;

  public RowPages(List<SqlType> types) {
    forms = types.stream().map(Form::of).toArray(Form[]::new);
  }

  /// @param columns one for each type
  public List<Page> encode(List<Vector> columns, int rowCount, Compression compression) {
    var pages = new ArrayList<Page>();
    var out = new ByteOutput(2 * PAGE_BYTES);
    for (int first = 0, row = 0; row < rowCount; ) {
      writeRow(columns, row++, out);
      if (out.size() >= PAGE_BYTES || row == rowCount) {
        pages.add(new Page(row - first, Compressor.compress(out, compression)));
        out.resize(0);
        first = row;
      }
    }
    return pages;
  }

  private void writeRow(List<Vector> columns, int row, ByteOutput out) {
    for (int first = 0; first < forms.length; first += Byte.SIZE) {
      int nulls = 0;
      for (int bit = Math.min(Byte.SIZE, forms.length - first) - 1; bit >= 0; bit--) {
        nulls = nulls << 1 | (columns.get(first + bit).isNull(row) ? 1 : 0);
      }
      out.writeByte(nulls);
    }
    for (int column = 0; column < forms.length; column++) {
      if (!columns.get(column).isNull(row)) {
        writeValue(forms[column], columns.get(column), row, out);
      }
    }
  }

  private static void writeValue(Form form, Vector column, int row, ByteOutput out) {
    switch (column) {
      case BytesVector(BytesPool pool, int[] entries, _) -> {
        int start = pool.offsets()[entries[row]];
        int end = pool.offsets()[entries[row] + 1];
        out.writeUnsigned((long) end - start);
        out.write(pool.data(), start, end);
      }
      case FixedVector numbers when form == Form.FLOAT ->
          out.writeLowBytes(numbers.values()[row], Long.BYTES);
      case FixedVector numbers -> {
        out.writeSigned(numbers.values()[row]);
        if (form == Form.WIDE) {
          out.writeSigned(numbers.high(row));
        }
      }
    }
  }

  /// Appends a page's rows. Check the bytes' checksum first: damage raises some [RuntimeException]
  /// at best.
  ///
  /// @param into one for each type; null for a column that is not wanted
  public void decode(Page page, @Nullable VectorBuilder[] into) {
    ByteInput in = Compressor.decompress(page.bytes());
    byte[] data = in.array();
    for (int row = 0; row < page.rowCount(); row++) {
      int nulls = in.skip(Math.ceilDiv(forms.length, Byte.SIZE));
      for (int column = 0; column < forms.length; column++) {
        VectorBuilder target = into[column];
        if (((data[nulls + (column >> 3)] >> (column & 7)) & 1) == 0) {
          readValue(forms[column], in, target);
        } else if (target != null) {
          target.appendNull();
        }
      }
    }
    checkArgument(in.remaining() == 0, "bytes are left over");
  }

  private static void readValue(Form form, ByteInput in, @Nullable VectorBuilder target) {
    if (form == Form.STRING) {
      int length = in.readCount(in.remaining());
      int start = in.skip(length);
      if (target != null) {
        target.appendBytes(in.array(), start, start + length);
      }
      return;
    }
    long low = form == Form.FLOAT ? in.readLong() : in.readSigned();
    long high = form == Form.WIDE ? in.readSigned() : low >> 63;
    if (target != null) {
      target.appendWide(high, low);
    }
  }
}

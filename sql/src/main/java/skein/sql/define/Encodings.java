package skein.sql.define;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnEncoding;
import skein.core.catalog.Table;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;
import skein.sql.syntax.TableElement;

/// Reads ENCODING clauses, mapping the names of Greenplum and YMatrix onto encoding chains.
final class Encodings {
  /// `minmax` asks for what every block has.
  private static final List<String> OPTIONS =
      List.of("encodechain", "compresstype", "compresslevel", "minmax");

  private static final Pattern OTHER_OPTIONS = Pattern.compile("blocksize");

  private enum CompressType {
    NONE(0),
    RLE_TYPE(4),
    ZLIB(9),
    ZSTD(19),
    LZ4(20),
    /// YMatrix's way to say that `encodechain` decides.
    MXCUSTOM(20);

    final int maxLevel;

    CompressType(int maxLevel) {
      this.maxLevel = maxLevel;
    }
  }

  private Encodings() {}

  /// Applies the entries `COLUMN name ENCODING` and `DEFAULT COLUMN ENCODING` of a new table.
  static Table apply(Table table, List<TableElement> elements) {
    var entries = Lists.newArrayList(Iterables.filter(elements, TableElement.Encoding.class));
    entries.sort(Comparator.comparing(entry -> entry.column() == null));
    Table encoded = table;
    for (TableElement.Encoding entry : entries) {
      Name name = entry.column();
      List<Column> columns =
          name != null
              ? List.of(Lookup.column(encoded, name))
              : encoded.columns().stream().filter(column -> column.encoding().isEmpty()).toList();
      for (Column column : columns) {
        encoded = encoded.withColumn(apply(column, entry.options()));
      }
    }
    return encoded;
  }

  /// @param list empty to leave the column as it is
  static Column apply(Column column, List<Option> list) {
    if (list.isEmpty()) {
      return column;
    }
    var options = new OptionValues(list, OPTIONS, OTHER_OPTIONS);
    List<ColumnEncoding> chain = ofCompressType(options);
    if (options.has("encodechain")) {
      if (!chain.isEmpty()) {
        throw options.invalid("encodechain", "takes no compresstype but mxcustom");
      }
      chain = ofChain(options);
    }
    for (ColumnEncoding step : chain) {
      if (!step.suits(column.type().kind())) {
        throw options.invalid(
            "encodechain",
            "does not suit column \"" + column.name() + "\" of type " + column.type());
      }
    }
    return column.withEncoding(chain);
  }

  /// The chain that `compresstype` and `compresslevel` stand for; empty if they name none.
  static List<ColumnEncoding> ofCompressType(OptionValues options) {
    if (!options.has("compresstype") && !options.has("compresslevel")) {
      return List.of();
    }
    CompressType type =
        options.has("compresstype")
            ? options.choice("compresstype", CompressType.class)
            : CompressType.ZLIB;
    int level = options.has("compresslevel") ? options.integer("compresslevel", type.maxLevel) : 1;
    return switch (level == 0 ? CompressType.NONE : type) {
      case NONE -> List.of(ColumnEncoding.NONE);
      case RLE_TYPE ->
          level == 1
              ? List.of(ColumnEncoding.RUN_LENGTH)
              : List.of(ColumnEncoding.RUN_LENGTH, ColumnEncoding.ZSTD);
      case ZLIB, ZSTD -> List.of(ColumnEncoding.ZSTD);
      case LZ4 -> List.of(ColumnEncoding.LZ4);
      case MXCUSTOM -> List.of();
    };
  }

  private static List<ColumnEncoding> ofChain(OptionValues options) {
    if (options.text("encodechain").equals("auto")) {
      return List.of();
    }
    var chain = new ArrayList<ColumnEncoding>();
    for (String name : Splitter.on(',').trimResults().split(options.text("encodechain"))) {
      ColumnEncoding step = step(name, options);
      // Differences are bit-packed in any case.
      if (step != ColumnEncoding.BITPACK || !chain.equals(List.of(ColumnEncoding.DELTA))) {
        chain.add(step);
      }
    }
    ColumnEncoding first = chain.getFirst();
    boolean encodesThenCompresses =
        chain.size() == 2
            && first != ColumnEncoding.NONE
            && !first.compressesBytes()
            && chain.getLast().compressesBytes();
    if (chain.size() > 1 && !encodesThenCompresses) {
      throw options.invalid("encodechain", "must be one encoding, which lz4 or zstd may follow");
    }
    return List.copyOf(chain);
  }

  private static ColumnEncoding step(String name, OptionValues options) {
    return switch (name) {
      case "none" -> ColumnEncoding.NONE;
      case "bitpack", "simple8b" -> ColumnEncoding.BITPACK;
      case "delta", "deltazigzag", "deltadelta" -> ColumnEncoding.DELTA;
      case "rle", "run_length" -> ColumnEncoding.RUN_LENGTH;
      case "dictionary", "dict" -> ColumnEncoding.DICTIONARY;
      case "xor", "gorilla" -> ColumnEncoding.XOR;
      case "lz4" -> ColumnEncoding.LZ4;
      case "zstd" -> ColumnEncoding.ZSTD;
      default ->
          throw options
              .invalid("encodechain", "names the unknown encoding \"" + name + "\"")
              .hint("Use auto, none, bitpack, delta, rle, dictionary, xor, lz4 or zstd.");
    };
  }
}

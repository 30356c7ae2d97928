package skein.sql.define;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.ColumnEncoding;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.catalog.Table.Orientation;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;

/// Reads a table's access method and storage options, Skein's own and those of its peers.
final class StorageOptions {
  /// Options of PostgreSQL, Greenplum and YMatrix that have no counterpart, and those of lifecycle
  /// policies.
  private static final Pattern OTHER_OPTIONS =
      Pattern.compile(
          """
          compress_threshold|blocksize|checksum|fillfactor|oids|parallel_workers|autovacuum_\\w+\
          |toast[._]\\w+|mars3options|uniquemode|encodechain\
          |partition_every|cold_after|cold_tablespace|drop_after""");

  private static final List<String> COMPRESSION_OPTIONS =
      List.of("compression", "compresstype", "compresslevel");
  private static final List<String> LAYOUT_OPTIONS =
      List.of("appendoptimized", "appendonly", "orientation");

  private StorageOptions() {}

  static Table apply(Table table, @Nullable Name method, List<Option> list) {
    OptionValues options = read(list);
    return table
        .edit()
        .orientation(orientation(table.orientation(), method, options))
        .compression(compression(table.compression(), options))
        .build();
  }

  static Table reset(Table table, List<Option> list) {
    OptionValues options = read(list);
    if (LAYOUT_OPTIONS.stream().anyMatch(options::has)) {
      throw SqlError.unsupported("resetting a table's layout").hint("Use SET ACCESS METHOD.");
    }
    return table.edit().compression(Compression.LOW).build();
  }

  private static OptionValues read(List<Option> list) {
    return new OptionValues(
        list,
        ImmutableList.copyOf(Iterables.concat(COMPRESSION_OPTIONS, LAYOUT_OPTIONS)),
        OTHER_OPTIONS);
  }

  /// As in Greenplum, a table that is only said to be append-optimized holds rows.
  private static Orientation orientation(
      Orientation inherited, @Nullable Name method, OptionValues options) {
    String appendOption = options.has("appendonly") ? "appendonly" : "appendoptimized";
    boolean isHeap = options.has(appendOption) && !options.isOn(appendOption);
    Orientation chosen = method == null ? null : orientation(method);
    if (options.has("orientation")) {
      Orientation written = options.choice("orientation", Orientation.class);
      if (chosen != null && chosen != written) {
        throw options.invalid("orientation", "contradicts the access method");
      }
      chosen = written;
    }
    if (isHeap && chosen == Orientation.COLUMN) {
      throw options.invalid(appendOption, "must be true for a columnar table");
    }
    return requireNonNullElse(chosen, options.has(appendOption) ? Orientation.ROW : inherited);
  }

  private static Orientation orientation(Name method) {
    return switch (method.last()) {
      case "ao_column", "mars3" -> Orientation.COLUMN;
      case "heap", "ao_row" -> Orientation.ROW;
      default -> throw noSuchMethod(method);
    };
  }

  static SqlError noSuchMethod(Name method) {
    return SqlError.of(SqlState.UNDEFINED_OBJECT, "access method \"%s\" does not exist", method)
        .at(method.at());
  }

  private static Compression compression(Compression inherited, OptionValues options) {
    List<ColumnEncoding> chain = Encodings.ofCompressType(options);
    if (options.has("compression")) {
      if (!chain.isEmpty()) {
        throw options.invalid(
            "compression", "cannot be combined with compresstype or compresslevel");
      }
      return options.choice("compression", Compression.class);
    }
    if (chain.isEmpty()) {
      return inherited;
    }
    return switch (chain.getLast()) {
      case ZSTD -> Compression.HIGH;
      case LZ4 -> Compression.MIDDLE;
      default -> Compression.LOW;
    };
  }
}

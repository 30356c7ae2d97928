package skein.sql.define;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.sql.TestCatalog;

class StorageOptionsTest {
  private final TestCatalog catalog = new TestCatalog();

  private Table create(String definition) {
    catalog.run("CREATE TABLE t " + definition);
    return (Table) catalog.relation("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          USING mars3                                             | COLUMN | LOW
          USING heap WITH (compression = middle)                  | ROW    | MIDDLE
          WITH (appendonly, compresslevel = 3)                    | ROW    | HIGH
          WITH (appendoptimized = false)                          | ROW    | LOW
          WITH (appendoptimized, orientation = column)            | COLUMN | LOW
          WITH (compresstype = lz4) USING ao_row                  | ROW    | MIDDLE
          WITH (compresstype = zstd, compresslevel = 0)           | COLUMN | LOW
          """)
  void peersOptionsChooseLayoutAndCompression(
      String clauses, Table.Orientation orientation, Compression compression) {
    assertThat(create("(a int) " + clauses))
        .returns(orientation, Table::orientation)
        .returns(compression, Table::compression);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a int ENCODING (minmax, encodechain = 'simple8b', compresstype = 'mxcustom')  | [BITPACK]
          a date ENCODING (encodechain = 'deltazigzag, simple8b, LZ4')                  | [DELTA, LZ4]
          a real ENCODING (encodechain = gorilla)                                       | [XOR]
          a text ENCODING (compresstype = rle_type, compresslevel = 2)                  | [RUN_LENGTH, ZSTD]
          a text ENCODING (encodechain = auto)                                          | []
          a text, DEFAULT COLUMN ENCODING (compresstype = zlib)                         | [ZSTD]
          DEFAULT COLUMN ENCODING (compresstype = zlib), a int, COLUMN a ENCODING (compresstype = none) | [NONE]
          """)
  void peersEncodingsBecomeChains(String elements, String chain) {
    assertThat(create("(" + elements + ")").columns().getFirst().encoding()).hasToString(chain);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a text ENCODING (encodechain = delta))",
        "(a int ENCODING (encodechain = 'zstd, delta'))",
        "(a int ENCODING (encodechain = ''))",
        "(a int ENCODING (encodechain = delta, compresstype = zstd))",
        "(a int) WITH (compresstype = zlib, compresslevel = 10)",
        "(a int) WITH (compression = low, compression = high)",
        "(a int) WITH (compression = low, compresstype = zstd)",
        "(a int) USING heap WITH (orientation = column)",
        "(a int) WITH (appendonly = false, orientation = column)"
      })
  void contradictionsAreRefused(String definition) {
    assertThatThrownBy(() -> create(definition)).hasMessageStartingWith("[22023]");
  }
}

package skein.clients.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import skein.clients.connection.ResultSink;
import skein.clients.connection.ResultSink.Heading;
import skein.clients.connection.ResultSink.Kind;

class OutputFormatTest {
  @Test
  void tableAlignsWideCharactersAndHidesControlCharacters() {
    assertThat(print(OutputFormat.TABLE))
        .isEqualTo(
            """
                n | text     | ok
            ------+----------+------
             1.50 | 日本     | t
              NaN | a,"b"\\nc | f
             NULL |          | NULL
            (3 rows)
            """);
  }

  @Test
  void csvTellsNullFromEmptyText() {
    assertThat(print(OutputFormat.CSV))
        .isEqualTo("n,text,ok\n1.50,日本,t\nNaN,\"a,\"\"b\"\"\nc\",f\n,\"\",\n");
  }

  @Test
  void jsonKeepsTypes() {
    assertThat(print(OutputFormat.JSON))
        .isEqualTo(
            """
            [
              {"n": 1.50, "text": "日本", "ok": true},
              {"n": "NaN", "text": "a,\\"b\\"\\nc", "ok": false},
              {"n": null, "text": "", "ok": null}
            ]
            """);
  }

  private static String print(OutputFormat format) {
    var text = new StringWriter();
    ResultSink printer = format.printer(new PrintWriter(text));
    printer.begin(
        List.of(
            new Heading("n", Kind.NUMBER),
            new Heading("text", Kind.TEXT),
            new Heading("ok", Kind.BOOLEAN)));
    printer.row(List.of("1.50", "日本", "t"));
    printer.row(List.of("NaN", "a,\"b\"\nc", "f"));
    printer.row(Arrays.asList(null, "", null));
    printer.end();
    return text.toString();
  }
}

package skein.app.command;

import com.google.common.primitives.Ints;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

final class PortConverter implements ITypeConverter<Integer> {
  private static final int MAX_PORT = 65_535;

  @Override
  public Integer convert(String text) {
    Integer port = Ints.tryParse(text);
    if (port == null || port < 1 || port > MAX_PORT) {
      throw new TypeConversionException("a port is a number from 1 to " + MAX_PORT);
    }
    return port;
  }
}

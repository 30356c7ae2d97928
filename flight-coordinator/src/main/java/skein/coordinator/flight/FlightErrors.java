package skein.coordinator.flight;

import java.util.function.Supplier;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightRuntimeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;

/// Turns failures into the Flight status from which clients choose their exception's class.
final class FlightErrors {
  /// The text travels percent-encoded in a trailer, and clients drop trailers of more than 8 KiB.
  private static final int MAX_MESSAGE_BYTES = 2_000;

  private static final Logger LOG = LoggerFactory.getLogger(FlightErrors.class);

  private FlightErrors() {}

  static <T> T translating(Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException | Error failure) {
      throw translate(failure);
    }
  }

  static FlightRuntimeException translate(Throwable failure) {
    SqlError error = SqlError.from(failure);
    if (error.state() == SqlState.INTERNAL_ERROR) {
      LOG.error("A statement failed with an internal error", error);
    }
    return status(error.state()).withDescription(shorten(error.getMessage())).toRuntimeException();
  }

  private static CallStatus status(SqlState state) {
    return switch (state) {
      case UNDEFINED_TABLE, UNDEFINED_OBJECT, UNDEFINED_FILE, INVALID_SCHEMA_NAME ->
          CallStatus.NOT_FOUND;
      case DUPLICATE_TABLE, DUPLICATE_SCHEMA, DUPLICATE_OBJECT -> CallStatus.ALREADY_EXISTS;
      case INSUFFICIENT_PRIVILEGE -> CallStatus.UNAUTHORIZED;
      case QUERY_CANCELED -> CallStatus.CANCELLED;
      case PROTOCOL_VIOLATION -> CallStatus.INVALID_ARGUMENT;
      // UNAVAILABLE invites a retry, which could write the rows twice.
      case TRANSACTION_RESOLUTION_UNKNOWN -> CallStatus.UNKNOWN;
      default -> statusOfClass(state.code().substring(0, 2));
    };
  }

  private static CallStatus statusOfClass(String errorClass) {
    return switch (errorClass) {
      case "08", "40", "57" -> CallStatus.UNAVAILABLE;
      case "0A" -> CallStatus.UNIMPLEMENTED;
      case "28" -> CallStatus.UNAUTHENTICATED;
      case "53" -> CallStatus.RESOURCE_EXHAUSTED;
      case "58", "XX" -> CallStatus.INTERNAL;
      default -> CallStatus.INVALID_ARGUMENT;
    };
  }

  /// Cuts out the middle, which is where a long value is quoted; the context and hint are last.
  private static String shorten(String message) {
    Bytes text = Bytes.of(message);
    if (text.length() <= MAX_MESSAGE_BYTES) {
      return message;
    }
    int half = MAX_MESSAGE_BYTES / 2;
    return text.slice(0, half) + " ... " + text.slice(text.length() - half, text.length());
  }
}

package skein.engine.function;

import java.time.ZoneId;
import skein.core.value.Bytes;
import skein.engine.time.TimeZones;

/// The time zone that a call's third argument names.
public final class TimeZoneArgument implements CallState {
  private final Prepared<ZoneId> zone;

  public TimeZoneArgument(CallSite site) {
    zone = new Prepared<>(site, 2, name -> TimeZones.parse(name.toString()));
  }

  ZoneId from(Bytes name) {
    return zone.from(name);
  }
}

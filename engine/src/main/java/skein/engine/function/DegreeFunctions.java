package skein.engine.function;

import static skein.engine.function.Failure.NEVER;

/// Trigonometry in degrees. As in PostgreSQL, results are scaled so that those at 30, 45, 60 and 90
/// degrees are exact.
public final class DegreeFunctions {
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;
  private static final double SIN_30 = StrictMath.sin(30 * RADIANS_PER_DEGREE);
  private static final double ONE_MINUS_COS_60 = 1 - StrictMath.cos(60 * RADIANS_PER_DEGREE);
  private static final double ASIN_HALF = StrictMath.asin(0.5);
  private static final double ACOS_HALF = StrictMath.acos(0.5);
  private static final double ATAN_ONE = StrictMath.atan(1);

  private DegreeFunctions() {}

  @SqlFunction(value = "sind(double) -> double", doc = "The sine.")
  public static double sin(double degrees) {
    double angle = MathFunctions.inDomain(degrees, degrees % 360);
    double turned = Math.abs(angle) > 180 ? 360 - Math.abs(angle) : Math.abs(angle);
    double sine = acuteSine(turned > 90 ? 180 - turned : turned);
    return (angle < 0) != (Math.abs(angle) > 180) ? -sine : sine;
  }

  @SqlFunction(value = "cosd(double) -> double", doc = "The cosine.")
  public static double cos(double degrees) {
    double angle = Math.abs(MathFunctions.inDomain(degrees, degrees % 360));
    double turned = angle > 180 ? 360 - angle : angle;
    return turned > 90 ? -acuteCosine(180 - turned) : acuteCosine(turned);
  }

  @SqlFunction(value = "tand(double) -> double", doc = "The tangent.")
  public static double tan(double degrees) {
    return sin(degrees) / cos(degrees) + 0.0;
  }

  @SqlFunction(value = "cotd(double) -> double", doc = "The cotangent.")
  public static double cot(double degrees) {
    return cos(degrees) / sin(degrees) + 0.0;
  }

  private static double acuteSine(double degrees) {
    return degrees <= 30 ? sineUpTo30(degrees) : cosineUpTo60(90 - degrees);
  }

  private static double acuteCosine(double degrees) {
    return degrees <= 60 ? cosineUpTo60(degrees) : sineUpTo30(90 - degrees);
  }

  private static double sineUpTo30(double degrees) {
    return StrictMath.sin(degrees * RADIANS_PER_DEGREE) / SIN_30 / 2;
  }

  private static double cosineUpTo60(double degrees) {
    return 1 - (1 - StrictMath.cos(degrees * RADIANS_PER_DEGREE)) / ONE_MINUS_COS_60 / 2;
  }

  @SqlFunction(value = "asind(double) -> double", doc = "The inverse sine.")
  public static double asin(double value) {
    double size = Math.abs(value);
    return Math.copySign(
        size <= 0.5
            ? MathFunctions.asin(size) / ASIN_HALF * 30
            : 90 - MathFunctions.acos(size) / ACOS_HALF * 60,
        value);
  }

  @SqlFunction(value = "acosd(double) -> double", doc = "The inverse cosine.")
  public static double acos(double value) {
    return value <= 0.5 ? 90 - asin(value) : MathFunctions.acos(value) / ACOS_HALF * 60;
  }

  @SqlFunction(value = "atand(double) -> double", fails = NEVER, doc = "The inverse tangent.")
  public static double atan(double value) {
    return StrictMath.atan(value) / ATAN_ONE * 45;
  }

  @SqlFunction(
      value = "atan2d(double, double) -> double",
      fails = NEVER,
      doc = "`atan2d(y, x)`: the angle of a point.")
  public static double atan2(double y, double x) {
    return StrictMath.atan2(y, x) / ATAN_ONE * 45;
  }
}

package skein.engine.function;

/// Something that a function prepares once and uses for every row, such as a compiled pattern. The
/// class is public and has a public constructor that takes a [CallSite]. Each worker has its own
/// instance.
public interface CallState {}

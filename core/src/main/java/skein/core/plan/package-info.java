/// Distributed plans as plain data. The planner makes them, and segments run them without knowing
/// how they were made.
@NullMarked
package skein.core.plan;

import org.jspecify.annotations.NullMarked;

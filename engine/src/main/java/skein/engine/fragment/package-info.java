/// Runs one instance of a slice: turns its plan into pipelines and drives them in order.
@NullMarked
package skein.engine.fragment;

import org.jspecify.annotations.NullMarked;

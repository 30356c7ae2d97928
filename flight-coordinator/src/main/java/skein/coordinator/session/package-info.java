/// Who is connected, with which settings, and what they are running, whatever protocol they speak.
@NullMarked
package skein.coordinator.session;

import org.jspecify.annotations.NullMarked;

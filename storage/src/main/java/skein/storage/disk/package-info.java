/// The one seam through which storage reaches files, so that tests can fail or cut any call.
@NullMarked
package skein.storage.disk;

import org.jspecify.annotations.NullMarked;

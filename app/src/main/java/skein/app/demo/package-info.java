/// What `skein demo` shows. It uses the warehouse as any client would, by SQL alone.
@NullMarked
package skein.app.demo;

import org.jspecify.annotations.NullMarked;

/// Places that hold files: an S3 bucket or a directory, behind one interface.
@NullMarked
package skein.federation.location;

import org.jspecify.annotations.NullMarked;

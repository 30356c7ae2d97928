/// A cluster on one machine: etcd, coordinators and segments as separate processes on loopback.
///
/// No supervisor runs. The cluster's directory holds its layout and, for each member, a directory
/// with its data, its output and its process id; every command works from those files.
@NullMarked
package skein.app.cluster;

import org.jspecify.annotations.NullMarked;

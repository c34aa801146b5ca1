/** The tunnel to a server behind an SSH host, and storage over SFTP. */
@NullMarked
package dev.steward.ssh;

import org.jspecify.annotations.NullMarked;

/** ClickHouse's own BACKUP and RESTORE: started, watched and cancelled from here, with the bytes staying at the server. */
@NullMarked
package dev.steward.serverside;

import org.jspecify.annotations.NullMarked;

/** The searchable tree of databases and their objects, which backing up, browsing and restoring share. */
@NullMarked
package dev.steward.ui.objects;

import org.jspecify.annotations.NullMarked;

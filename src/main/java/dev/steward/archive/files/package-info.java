/** What the formats share to read their files. */
@NullMarked
package dev.steward.archive.files;

import org.jspecify.annotations.NullMarked;

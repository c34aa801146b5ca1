/** Plans that remove duplicates, or hide them from readers. */
@NullMarked
package dev.steward.ingest.remedy;

import org.jspecify.annotations.NullMarked;

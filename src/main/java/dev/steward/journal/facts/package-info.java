/** What the journal keeps of each kind of step. */
@NullMarked
package dev.steward.journal.facts;

import org.jspecify.annotations.NullMarked;

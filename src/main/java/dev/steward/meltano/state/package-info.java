/** What a state holds, and reading states from a server. */
@NullMarked
package dev.steward.meltano.state;

import org.jspecify.annotations.NullMarked;

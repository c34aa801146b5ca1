/** What the user has set up: where to connect, with which secret, and where Steward keeps its files. */
@NullMarked
package dev.steward.profile;

import org.jspecify.annotations.NullMarked;

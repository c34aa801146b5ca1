/** The command line: a thin second front end. */
@NullMarked
package dev.steward.cli;

import org.jspecify.annotations.NullMarked;

/** Reads the YAML files of other tools. */
@NullMarked
package dev.steward.yaml;

import org.jspecify.annotations.NullMarked;

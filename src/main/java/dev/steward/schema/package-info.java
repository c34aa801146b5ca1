/** Databases, tables, views and dictionaries: their statements, what they need, and reading them from a server. */
@NullMarked
package dev.steward.schema;

import org.jspecify.annotations.NullMarked;

/** Resolves a connection as Meltano does, from variables and a project's files. */
@NullMarked
package dev.steward.meltano.project;

import org.jspecify.annotations.NullMarked;

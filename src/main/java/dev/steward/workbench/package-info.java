/** What both front ends work with: the features, and the connection that they are used on. */
@NullMarked
package dev.steward.workbench;

import org.jspecify.annotations.NullMarked;

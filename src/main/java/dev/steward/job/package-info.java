/** Progress and cancellation: all that a feature knows of the front end that runs it. */
@NullMarked
package dev.steward.job;

import org.jspecify.annotations.NullMarked;

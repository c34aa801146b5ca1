/** What has happened to a table and what is under way in it: its statements, backups, partitions, rows, mutations and detached parts. */
@NullMarked
package dev.steward.activity;

import org.jspecify.annotations.NullMarked;

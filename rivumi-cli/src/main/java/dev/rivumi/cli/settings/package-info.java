/** Turns a configuration file and the flags that override it into settings, remembering where each value came from. */
@NullMarked
package dev.rivumi.cli.settings;

import org.jspecify.annotations.NullMarked;

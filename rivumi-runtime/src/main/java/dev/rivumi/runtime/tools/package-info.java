/** The settings that point build tools in a sandbox at the gateway's routes and proxy. */
@NullMarked
package dev.rivumi.runtime.tools;

import org.jspecify.annotations.NullMarked;

/** JSON values on jackson-core alone, which starts several times faster than jackson-databind. */
@NullMarked
package dev.rivumi.agent.json;

import org.jspecify.annotations.NullMarked;

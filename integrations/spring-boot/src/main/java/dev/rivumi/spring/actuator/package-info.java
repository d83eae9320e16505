/** What Boot's actuator shows of Rivumi, and what it does not. It is not an API. */
@NullMarked
package dev.rivumi.spring.actuator;

import org.jspecify.annotations.NullMarked;

/** A {@code Rivumi} bean for Spring Boot 3 and 4, configured by the properties under {@code rivumi}. */
@NullMarked
package dev.rivumi.spring;

import org.jspecify.annotations.NullMarked;

/** The egress proxy: named routes, and HTTP and CONNECT to the allowed hosts. */
@NullMarked
package dev.rivumi.gateway.egress;

import org.jspecify.annotations.NullMarked;

/** The HTTP server and client that both proxies stand on. Nothing here knows a model or a route. */
@NullMarked
package dev.rivumi.gateway.http;

import org.jspecify.annotations.NullMarked;

/** The API's objects, which build and join the parts in the packages beneath. Not exported. */
@NullMarked
package io.jfabric.core;

import org.jspecify.annotations.NullMarked;

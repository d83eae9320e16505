plugins {
    id("shop.java")
}

dependencies {
    implementation(project(":money"))
    testImplementation(libs.junit)
    testRuntimeOnly(libs.launcher)
}

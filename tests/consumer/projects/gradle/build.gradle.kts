plugins {
    application
}

dependencies {
    implementation("dev.pawl:pawl-core:@pawl@")
    testImplementation("dev.pawl:pawl-junit:@pawl@")
    testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
}

application {
    mainClass = "shop.Main"
}

plugins {
    `groovy-gradle-plugin`
}

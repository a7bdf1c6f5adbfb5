package redisstore_test

import (
	"log"

	"github.com/redis/go-redis/v9"

	"github.com/robotsvm/robotsvm/crawl"
	"github.com/robotsvm/robotsvm/crawl/redisstore"
)

// Each process of a fleet does this, and only one of them fetches each file.
func Example() {
	client := redis.NewClient(&redis.Options{Addr: "localhost:6379", ContextTimeoutEnabled: true})
	defer client.Close()
	cache, err := crawl.New(crawl.Config{Token: "ExampleBot", Store: redisstore.New(client, "robots:")})
	if err != nil {
		log.Fatal(err)
	}
	defer cache.Close()
}

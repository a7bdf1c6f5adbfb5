// Package redisstore keeps a crawl.Cache's files in Redis or Valkey, so that many
// processes share them and only one fetches each.
package redisstore

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// A Store is a set of keys on a server. It is a crawl.Store.
type Store struct {
	client redis.Cmdable
	prefix string
}

// New returns the Store whose keys start with prefix, such as "robots:". The client
// may be for one server, a sentinel or a cluster, and stays the caller's to close.
// Each command has one key, and each key expires.
func New(client redis.Cmdable, prefix string) *Store { return &Store{client, prefix} }

// Get returns the value of key, or nil if there is none or it has expired.
func (s *Store) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := s.client.Get(ctx, s.prefix+key).Result()
	switch {
	case errors.Is(err, redis.Nil):
		return nil, nil
	case err != nil && !redis.HasErrorPrefix(err, "WRONGTYPE"): // that is a damaged value, which Put mends
		return nil, err
	}
	return []byte(value), nil
}

// Put sets the value of key, to expire after keep.
func (s *Store) Put(ctx context.Context, key string, value []byte, keep time.Duration) error {
	return s.client.Set(ctx, s.prefix+key, value, expiring(keep)).Err()
}

// Claim reports whether the caller is now the one to fetch key.
func (s *Store) Claim(ctx context.Context, key string, lease time.Duration) (bool, error) {
	return s.client.SetNX(ctx, s.claimKey(key), "", expiring(lease)).Result()
}

// Release ends the claim on key, if there is one.
func (s *Store) Release(ctx context.Context, key string) error {
	return s.client.Del(ctx, s.claimKey(key)).Err()
}

func (s *Store) claimKey(key string) string { return s.prefix + "claim:" + key }

// expiring keeps d from 0, which to go-redis means never.
func expiring(d time.Duration) time.Duration { return max(d, time.Millisecond) }

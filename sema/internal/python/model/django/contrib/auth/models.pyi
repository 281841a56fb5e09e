from typing import Self
from django.db.models import Manager, Model

class Permission(Model): ...
class Group(Model):
    permissions: Manager[Permission]
class UserManager[T](Manager[T]):
    def create_user(self, *args, **options) -> T: ...
    def create_superuser(self, *args, **options) -> T: ...
class AbstractUser(Model):
    objects: UserManager[Self]
    groups: Manager[Group]
    user_permissions: Manager[Permission]
class User(AbstractUser): ...

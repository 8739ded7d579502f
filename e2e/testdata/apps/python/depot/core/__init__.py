from packaging.utils import canonicalize_name as normal_name

from .models import Release, Subscription
from .versions import is_wanted, newest

__all__ = ["Release", "Subscription", "is_wanted", "newest", "normal_name"]

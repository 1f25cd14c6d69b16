// An address is #playground or #ASSEMBLY/TOKEN/VIEW/PLACE, of which the last two are optional.

export function addressOf({ assembly, token }, ...rest) {
  return `#${[encodeURIComponent(assembly), token, ...rest].join('/')}`;
}

export function currentRoute() {
  const [assembly, token, view, place] = location.hash.slice(1).split('/');
  if (!token) return { playground: assembly === 'playground' };
  try {
    return { assembly: decodeURIComponent(assembly), token, view, place };
  } catch {
    return { assembly, token, view, place };
  }
}

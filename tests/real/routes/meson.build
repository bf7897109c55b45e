project('routes', 'cuda')
executable('versions', 'versions.cu', dependencies: dependency('cuda'))
